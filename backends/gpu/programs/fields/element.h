// The number that a field program works on, by its ELEMENT_BYTES.

#if ELEMENT_BYTES == 1
typedef u8 element;
#elif ELEMENT_BYTES == 2
typedef u16 element;
#elif ELEMENT_BYTES == 4
typedef float element;
#else
typedef double element;
#endif

#include "backends/gpu/field_format.h"
