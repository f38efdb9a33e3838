// opferry puts numbered probes into a port's compiled code. They note the branches that a case
// takes, and each mutant is a probe that can be switched on.
#include <vector>

#include "machine.h"
#include "runtime.h"

namespace emu {
namespace {

std::vector<char> hits;
int mutant = -1;
uint64_t steps, most_steps = ~uint64_t(0);

void hit(size_t probe) {
  if (probe < hits.size()) hits[probe] = 1;
}

}  // namespace

bool mutating() { return mutant >= 0; }

extern "C" {

// A branch has two probes, for false and for true.
void emu_branch(int probe, bool taken) {
  hit(probe + taken);
  if (actor.stack && ++steps > most_steps) abandon("the mutant does not end");
}

void emu_note(int probe, bool happened) {
  if (happened) hit(probe);
}

// It notes whether the mutant would compute another value here, and says if it is switched on.
bool emu_mutate(int probe, bool differs) {
  if (!actor.stack) return false;
  if (differs) hit(probe);
  return probe == mutant;
}

void emu_barrier(int probe) {
  if (!emu_mutate(probe, true)) barrier();
}

void emu_choose_mutant(int probe, uint64_t limit) { mutant = probe, steps = 0, most_steps = limit; }

uint64_t emu_steps() { return steps; }

// A byte for each of the first `count` probes, which is 1 if it was hit since the last call.
const char* emu_take_hits(int count) {
  static std::vector<char> taken;
  taken.assign(count, 0);
  hits.resize(count);
  taken.swap(hits);
  return taken.data();
}

}  // extern "C"
}  // namespace emu
