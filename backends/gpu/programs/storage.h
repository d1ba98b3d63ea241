// The types behind each precision.

#if STORAGE_BYTES == 8
typedef double real;
#else
typedef float real;
#endif
typedef real scalar;

#if STORAGE_BYTES == 2
typedef u16 storage;
FUNCTION real from_storage(storage stored) { return from_float16(stored) * (1 / FLOAT16_SCALE); }
FUNCTION storage to_storage(real value) { return to_float16(value * FLOAT16_SCALE); }
#else
typedef real storage;
FUNCTION real from_storage(storage stored) { return stored; }
FUNCTION storage to_storage(real value) { return value; }
#endif
