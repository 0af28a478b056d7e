// The service parses a writer's bytes straight into its own messages, so the two must agree.
#include "gtest/gtest.h"

#include "internal/journal.pb.h"

namespace reel::test {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

void ExpectToExtend(const Descriptor& own, const Descriptor& sent) {
  for (int i = 0; i < sent.field_count(); ++i) {
    const FieldDescriptor& field = *sent.field(i);
    SCOPED_TRACE(field.full_name());
    const FieldDescriptor* twin = own.FindFieldByNumber(field.number());
    ASSERT_NE(twin, nullptr);
    EXPECT_EQ(twin->name(), field.name());
    EXPECT_EQ(twin->is_repeated(), field.is_repeated());
    // A message may be left unparsed.
    if (field.message_type() != nullptr && twin->type() == FieldDescriptor::TYPE_BYTES) continue;
    ASSERT_EQ(twin->type(), field.type());
    if (twin->message_type() != field.message_type()) {
      ExpectToExtend(*twin->message_type(), *field.message_type());
    }
  }
  for (int i = 0; i < own.field_count(); ++i) {
    const int number = own.field(i)->number();
    EXPECT_TRUE(sent.FindFieldByNumber(number) != nullptr || sent.IsReservedNumber(number))
        << own.field(i)->full_name();
  }
}

TEST(JournalMessages, HaveEveryFieldOfARequestAndTakeOnlyReservedNumbers) {
  ExpectToExtend(*internal::Commit::descriptor(), *v1::RecordRequest::descriptor());
}

}  // namespace
}  // namespace reel::test
