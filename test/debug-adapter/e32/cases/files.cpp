#include <f32file.h>

#include "case.h"

CASE("a log is made, appended to, read and replaced") {
    _LIT(KLog, "C:\\logs\\app\\log.txt");
    RFs fs;
    RFile file, rival;
    CHECK(fs.Connect() == KErrNone && file.Create(fs, KLog, EFileWrite) == KErrPathNotFound);
    CHECK(fs.MkDirAll(KLog) == KErrNone && fs.MkDirAll(KLog) == KErrAlreadyExists &&
          file.Open(fs, KLog, EFileRead) == KErrNotFound);
    CHECK(file.Create(fs, KLog, EFileWrite) == KErrNone && file.Write(_L8("one")) == KErrNone &&
          file.Flush() == KErrNone);
    CHECK(rival.Replace(fs, KLog, EFileWrite) == KErrInUse && rival.Create(fs, KLog, EFileWrite) == KErrAlreadyExists);
    file.Close();

    TInt position = 0;
    CHECK(file.Open(fs, KLog, EFileWrite | EFileShareAny) == KErrNone && file.Seek(ESeekEnd, position) == KErrNone);
    CHECK(position == 3 && file.Write(_L8("two")) == KErrNone);
    TBuf8<8> text;
    CHECK(rival.Open(fs, KLog, EFileShareAny) == KErrNone && rival.Read(text) == KErrNone && text == _L8("onetwo"));
    CHECK(rival.Write(text) == KErrAccessDenied);
    file.Close();
    rival.Close();

    TInt size;
    CHECK(file.Replace(fs, KLog, EFileWrite) == KErrNone && file.Size(size) == KErrNone && size == 0);
    file.Close();
    CHECK(fs.Delete(KLog) == KErrNone && fs.Delete(KLog) == KErrNotFound);
    CHECK(file.Open(fs, _L("C:\\logs\\..\\log.txt"), EFileRead) == KErrBadName);
    fs.Close();
}
