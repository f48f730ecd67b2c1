// A thread clears one I32 of an array.

KERNEL clear_counts(GLOBAL u8* memory, const Rows counts) {
  let_next_start();
  const u32 y = launch_index() / counts.width, x = launch_index() % counts.width;
  if (y < (u32)counts.height) ((GLOBAL u32*)pixel_at(memory, counts, 0, y))[x] = 0;
}
