// What returns over a link that a wall or an opening cuts. It is part of streaming, and reads no moments.

FUNCTION real bounced(const struct LinkShares shares, real sent, real behind, real back) {
  return sent + ((scalar)shares.behind * (behind - sent) + (scalar)shares.back * (back - sent)) *
                    ((scalar)1 / (int)kWholeShare);
}

// Which cut links are which, and what they read and write. See Boundary in backends/lattice.hpp.
struct CutLinkData {
  u32 outlets;
  u32 openings;
  u32 driven;
  GLOBAL const struct LinkSource* sources;
  GLOBAL const float* corrections;
  GLOBAL float* sent;
  GLOBAL float* even_parts;
  GLOBAL float* exchanged;
};

// `step` is 0 or 1 within a pair, and `clock` is the time at which the link is met.
FUNCTION real serve_cut_link(const struct CutLinkData data, u32 link, u32 step, float clock, real sent,
                             real reflected) {
  real returned = reflected + data.corrections[link];
  if (link < data.driven) {
    const float source = data.sources[link].value + data.sources[link].slope * clock;
    returned += source;
    if (link < data.outlets) {
      data.sent[2 * link + step] = (float)sent;
      returned = source;
    } else if (link < data.openings) {
      // Bounce-back returns the link's even part plus half the source. Where the flow leaves, noise would pile up
      // against it, so an inlet follows the even part with a delay. The flow that this holds back is returned later.
      GLOBAL float* const even = data.even_parts + (link - data.outlets);
      *even += 0.25F * ((float)sent + source / 2 - *even);
      returned = *even + source / 2;
    }
  }
  if (step == 1) data.exchanged[link] = (float)(sent + returned);
  return returned;
}
