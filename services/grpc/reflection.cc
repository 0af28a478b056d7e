#include "services/grpc/reflection.h"

#include <algorithm>
#include <vector>

#include "absl/status/status.h"
#include "google/protobuf/descriptor.pb.h"

#include "reel/v1/service.pb.h"

namespace reel {
namespace {

using google::protobuf::FileDescriptor;

// The file comes first.
std::vector<const FileDescriptor*> WithAllImports(const FileDescriptor* file) {
  std::vector<const FileDescriptor*> files = {file};
  for (size_t next = 0; next < files.size(); ++next) {
    for (int i = 0; i < files[next]->dependency_count(); ++i) {
      const FileDescriptor* imported = files[next]->dependency(i);
      if (std::ranges::count(files, imported) == 0) files.push_back(imported);
    }
  }
  return files;
}

}  // namespace

internal::ReflectionResponse Reflect(const internal::ReflectionRequest& request) {
  const FileDescriptor* services = v1::Outcome::descriptor()->file();
  internal::ReflectionResponse response;
  *response.mutable_request() = request;
  if (request.has_list_services()) {
    for (int i = 0; i < services->service_count(); ++i) {
      response.mutable_services()->add_services()->set_name(services->service(i)->full_name());
    }
    return response;
  }

  const FileDescriptor* file = request.has_symbol()
                                   ? services->pool()->FindFileContainingSymbol(request.symbol())
                                   : services->pool()->FindFileByName(request.file_name());
  if (file == nullptr || file->package() != services->package()) {
    response.mutable_error()->set_code(static_cast<int>(absl::StatusCode::kNotFound));
    response.mutable_error()->set_message("this service has no such file, symbol or extension");
    return response;
  }
  for (const FileDescriptor* one : WithAllImports(file)) {
    google::protobuf::FileDescriptorProto descriptor;
    one->CopyTo(&descriptor);
    response.mutable_files()->add_descriptors(descriptor.SerializeAsString());
  }
  return response;
}

}  // namespace reel
