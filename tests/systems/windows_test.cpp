#ifdef _WIN32

#include <gtest/gtest.h>

#include "idmill/mask.hpp"
#include "platform/windows/win32.hpp"
// Needs <windows.h> first.
#include <aclapi.h>

namespace idmill {
namespace {

/// Calls `visit` with each account that the file's rules give any access, and with its owner.
template <class Visit>
void visit_grants(const wchar_t* path, Visit visit) {
  PSID owner = nullptr;
  PACL rules = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  ASSERT_EQ(GetNamedSecurityInfoW(path, SE_FILE_OBJECT,
                                  OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner,
                                  nullptr, &rules, nullptr, &descriptor),
            DWORD{ERROR_SUCCESS});
  ASSERT_NE(rules, nullptr);
  for (DWORD i = 0; i < rules->AceCount; ++i) {
    void* rule = nullptr;
    ASSERT_NE(GetAce(rules, i, &rule), 0);
    auto* grant = static_cast<ACCESS_ALLOWED_ACE*>(rule);
    if (grant->Header.AceType == ACCESS_ALLOWED_ACE_TYPE) {
      visit(&grant->SidStart, owner);
    }
  }
  LocalFree(descriptor);
}

TEST(WindowsKeyFile, HasAUnicodeNameAndIsItsOwnersAlone) {
  const wchar_t* wide = L"clé 鍵.key";
  DeleteFileW(wide);
  const Result<MaskKey> made = MaskKey::create_file("clé 鍵.key");
  ASSERT_TRUE(made) << made.error().reason;
  int owners = 0;
  visit_grants(wide, [&](PSID account, PSID owner) {
    owners += EqualSid(account, owner) != 0 ? 1 : 0;
    // Wine adds the system's own account to every file.
    EXPECT_TRUE(EqualSid(account, owner) || IsWellKnownSid(account, WinLocalSystemSid));
  });
  EXPECT_EQ(owners, 1);
  EXPECT_EQ(*Masker(*made).mask_integer(7),
            *Masker(*MaskKey::read_file("clé 鍵.key")).mask_integer(7));
  EXPECT_NE(DeleteFileW(wide), 0);
}

TEST(WindowsKeyFile, IsNotWrittenToADevice) {
  EXPECT_EQ(MaskKey::create_file("NUL").error().code, Errc::io_failure);
}

}  // namespace
}  // namespace idmill

#endif
