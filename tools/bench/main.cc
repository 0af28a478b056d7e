// reel-bench: Reel's figures, beside its peers'.
#include "tools/bench/bench.h"

int main(int argc, char** argv) {
  return reel::RunProgram("reel-bench", "Measures Reel.", argc, argv, [](reel::Command& program) {
    reel::bench::AddCodec(program);
    reel::bench::AddScale(program);
    reel::bench::AddPlayback(program);
    reel::bench::AddArena(program);
    reel::bench::AddCuts(program);
    reel::bench::AddEngine(program);
    reel::bench::AddSpectate(program);
    reel::bench::AddIngest(program);
    reel::bench::AddFronts(program);
    reel::bench::AddStore(program);
    reel::bench::AddFind(program);
    reel::bench::AddCluster(program);
    program.Examples({"reel-bench codec traces/*.jsonl.zst", "reel-bench scale"});
  });
}
