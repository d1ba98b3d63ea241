// Moving the items of an array to and from other processes. An item is so many words.

ARRAY_KERNEL(gather_words, GLOBAL const u32* listed, u32 words, GLOBAL const u32* from, GLOBAL u32* to) {
  FOR_EACH (i) {
    for (u64 word = 0; word < words; ++word) to[i * words + word] = from[(u64)listed[i] * words + word];
  }
}

ARRAY_KERNEL(copy_words, GLOBAL const u32* from, u64 first, GLOBAL u32* to) {
  FOR_EACH (i) to[first + i] = from[i];
}
