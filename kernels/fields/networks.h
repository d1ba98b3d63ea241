// Sorting and selection networks. The back end defines `lanes`, and `smaller` and `larger` lane by lane.

FUNCTION void put_in_order(lanes* low, lanes* high) {
  const lanes least = smaller(*low, *high);
  *high = larger(*low, *high);
  *low = least;
}

FUNCTION void sort_3(lanes* v, int step) {
  put_in_order(v, v + step);
  put_in_order(v + step, v + 2 * step);
  put_in_order(v, v + step);
}

// Three sorted triples. Once the columns are sorted too, seven exchanges remain.
FUNCTION void merge_triples(lanes* v) {
  UNROLL
  for (int column = 0; column < 3; ++column) sort_3(v + column, 3);
  put_in_order(v + 1, v + 3);
  put_in_order(v + 5, v + 7);
  put_in_order(v + 2, v + 6);
  put_in_order(v + 4, v + 6);
  put_in_order(v + 2, v + 4);
  put_in_order(v + 2, v + 3);
  put_in_order(v + 5, v + 6);
}

// Batcher's odd-even merge sort ("Sorting networks and their applications", 1968). merge_N takes two sorted halves.
FUNCTION void merge_2(lanes* v, int step) { put_in_order(v, v + step); }
FUNCTION void sort_2(lanes* v) { merge_2(v, 1); }

// clang-format off
#define SORTING_NETWORK(wires, half_of)                                                      \
  FUNCTION void merge_##wires(lanes* v, int step) {                                          \
    merge_##half_of(v, 2 * step);                                                            \
    merge_##half_of(v + step, 2 * step);                                                     \
    UNROLL                                                                                   \
    for (int i = 1; i < (wires) - 1; i += 2) put_in_order(v + i * step, v + (i + 1) * step); \
  }                                                                                          \
  FUNCTION void sort_##wires(lanes* v) {                                                     \
    sort_##half_of(v);                                                                       \
    sort_##half_of(v + (half_of));                                                           \
    merge_##wires(v, 1);                                                                     \
  }
// clang-format on
SORTING_NETWORK(4, 2)
SORTING_NETWORK(8, 4)
SORTING_NETWORK(16, 8)
SORTING_NETWORK(32, 16)
#undef SORTING_NETWORK

struct Middle {
  lanes lower;
  lanes upper;
};

// Of two sorted lists of one length. Pairing one with the reverse of the other parts the lower half from the upper.
FUNCTION struct Middle middle_of_sorted(const lanes* a, const lanes* b, int length) {
  struct Middle middle = {smaller(a[0], b[length - 1]), larger(a[0], b[length - 1])};
  UNROLL
  for (int i = 1; i < length; ++i) {
    middle.lower = larger(middle.lower, smaller(a[i], b[length - 1 - i]));
    middle.upper = smaller(middle.upper, larger(a[i], b[length - 1 - i]));
  }
  return middle;
}

// The middle two of 8, 16, 32 or 64 values.
#define SELECTION_NETWORK(wires, half_of)               \
  FUNCTION struct Middle middle_of_##wires(lanes* v) {  \
    sort_##half_of(v);                                  \
    sort_##half_of(v + (half_of));                      \
    return middle_of_sorted(v, v + (half_of), half_of); \
  }
SELECTION_NETWORK(8, 4)
SELECTION_NETWORK(16, 8)
SELECTION_NETWORK(32, 16)
SELECTION_NETWORK(64, 32)
#undef SELECTION_NETWORK

// The median of three sorted lists of nine.
FUNCTION lanes median_of_sorted_nines(const lanes* a, const lanes* b, const lanes* c) {
  // Merge the first eight of a and b. The smaller of their ninth values is then sorted in; the larger is above 17
  // others, and so above the median.
  lanes v[16];
  UNROLL
  for (int i = 0; i < 8; ++i) {
    v[i] = a[i];
    v[8 + i] = b[i];
  }
  merge_16(v, 1);
  const lanes ninth = smaller(a[8], b[8]);
  UNROLL
  for (int i = 13; i >= 8; --i) v[i] = larger(v[i - 1], smaller(v[i], ninth));
  // Only ranks 4 to 13 of these can be the median of all.
  lanes median = v[4];
  UNROLL
  for (int i = 0; i < 9; ++i) median = larger(median, smaller(v[13 - i], c[i]));
  return median;
}
