#ifdef __cplusplus
extern "C" {
#endif

/// Allocates a cell, writes to it `writes` times, and frees it.
void use_cell(int writes);

#ifdef __cplusplus
}
#endif
