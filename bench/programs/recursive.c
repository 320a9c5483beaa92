// Blurs an image that is kept as a quadtree. Every level of the recursion
// allocates, so that a stack differs from the last, and is long in coming back.
#include <stdio.h>
#include <stdlib.h>

typedef struct Tile {
  struct Tile *NorthWest, *NorthEast, *SouthWest, *SouthEast;
  unsigned Shade;
} Tile;

static Tile *make(Tile Value) {
  Tile *New = malloc(sizeof *New);
  if (!New)
    abort();
  *New = Value;
  return New;
}

static Tile *draw(long Depth, unsigned Seed) {
  if (Depth == 0)
    return NULL;
  Seed *= 2654435761U;
  return make((Tile){draw(Depth - 1, Seed + 1), draw(Depth - 1, Seed + 2),
                     draw(Depth - 1, Seed + 3), draw(Depth - 1, Seed + 4),
                     Seed >> 16});
}

static unsigned long Brightness;

// Replaces each tile by one whose shade is nearer to that of its parent.
static Tile *blur(Tile *Old, unsigned Around) {
  if (!Old)
    return NULL;
  const Tile Was = *Old;
  free(Old);
  const unsigned Shade = (7 * Was.Shade + Around) / 8;
  Brightness += Shade;
  return make((Tile){blur(Was.NorthWest, Shade), blur(Was.NorthEast, Shade),
                     blur(Was.SouthWest, Shade), blur(Was.SouthEast, Shade),
                     Shade});
}

// The arguments are the multiple of the usual work, and the depth of the tree.
int main(int argc, char **argv) {
  const long Scale = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  static Tile *Image;
  Image = draw(argc > 2 ? strtol(argv[2], NULL, 10) : 10, 1);
  for (long Pass = 0; Pass < 25 * Scale; ++Pass)
    Image = blur(Image, 0);
  printf("%lu\n", Brightness);
  return 0;
}
