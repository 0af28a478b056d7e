// arena: the reference game.
#include "arena/commands/commands.h"
#include "core/remote/grpc/grpc_log.h"

int main(int argc, char** argv) {
  reel::SilenceGrpc();
  return reel::RunProgram("arena", "A small shooter that shows how a game uses Reel.", argc, argv,
                          [](reel::Command& program) {
                            arena::AddPlay(program);
                            arena::AddServer(program);
                            arena::AddBots(program);
                            arena::AddMatch(program);
                            arena::AddWatch(program);
                            arena::AddRender(program);
                            arena::AddDebug(program);
                            program.Examples({"arena play", "arena match --data replays"});
                          });
}
