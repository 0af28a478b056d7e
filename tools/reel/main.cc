// reel: matches on the command line.
#include "core/remote/grpc/grpc_log.h"
#include "tools/reel/context.h"

int main(int argc, char** argv) {
  reel::SilenceGrpc();
  reel::Context context;
  return reel::RunProgram(
      "reel", "Records, inspects and exports matches.", argc, argv, [&](reel::Command& program) {
        context.AddOptions(program);
        for (const auto add :
             {reel::AddImport,     reel::AddRecord,  reel::AddList,    reel::AddInfo,
              reel::AddEvents,     reel::AddChanges, reel::AddKillCam, reel::AddKills,
              reel::AddHighlights, reel::AddExport,  reel::AddClips,   reel::AddWatch,
              reel::AddToken,      reel::AddVerify,  reel::AddRecover, reel::AddServe,
              reel::AddPins,       reel::AddTag,     reel::AddPublish, reel::AddLinks,
              reel::AddMap,        reel::AddDelete,  reel::AddErase,   reel::AddBackups,
              reel::AddReindex}) {
          add(program, context);
        }
        program.Examples({"reel import duel.jsonl --data replays",
                          "reel events duel --data replays --type kill",
                          "reel killcam duel --data replays --victim bo -o death.reel",
                          "reel highlights duel --data replays -o best --format mp4"});
      });
}
