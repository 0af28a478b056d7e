#include "core/base/status.h"
#include "core/base/text.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

absl::Status Publish(const Context& context, const PublishRequest& request) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  REEL_RETURN_IF_ERROR(service->Publish(request));
  if (context.json) {
    PrintJson({{"match", request.match}, {"public", request.is_public}});
  } else {
    fmt::print("Match {} is {}\n", Quoted(request.match),
               request.is_public ? "public" : "no longer public");
  }
  return absl::OkStatus();
}

}  // namespace

void AddPublish(Command& program, Context& context) {
  const auto match = std::make_shared<std::string>();
  for (const bool is_public : {true, false}) {
    const std::string name = is_public ? "publish" : "unpublish";
    Command verb = context.AddVerb(
        program, name,
        is_public ? "Let anyone watch a match over HTTP, with no token" : "Ask for tokens again");
    verb.Add("MATCH", "", *match, "The match's id").Required();
    verb.Examples({"reel " + name + " final-3"});
    verb.Run([&context, match, is_public] { return Publish(context, {*match, is_public}); });
  }
}

}  // namespace reel
