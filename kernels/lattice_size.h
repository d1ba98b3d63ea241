// What follows from the number of directions. Whoever includes it defines kDirections first.

enum { kLinks = (int)kDirections - 1, kPairs = kLinks / 2 };

TABLE double weight(int q) { return weight_in(kDirections, q); }
