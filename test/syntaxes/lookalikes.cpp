// SYNTAX TEST "source.cpp" "what only looks like a leave"

class CStore : public CBase
    {
    void AddL();
//       ^^^^ entity.name.function.definition.cpp - keyword.control.leaving-call.symbian
    };

void
CStore::AddL()
//      ^^^^ - keyword.control.leaving-call.symbian
    {
    Print(_L("User::Leave(1) TRAP(e, AddL())"));
//        ^^ entity.name.function.call.cpp - keyword.control.leaving-call.symbian
//            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ string.quoted.double.cpp - keyword.control.leave.symbian keyword.control.trap.symbian keyword.control.leaving-call.symbian
    /* CleanupStack::PushL(item); TRAPD(error, AddL()); */
//     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ comment.block.cpp - keyword.other.cleanup.symbian keyword.control.trap.symbian keyword.control.leaving-call.symbian
    Reset(); // User::Leave(1), AddL()
//              ^^^^^^^^^^^^^^^^^^^^^^ comment.line.double-slash.cpp - keyword.control.leave.symbian keyword.control.leaving-call.symbian
    GetURL();
//  ^^^^^^ entity.name.function.call.cpp - keyword.control.leaving-call.symbian
    name.CopyLC(other);
//       ^^^^^^ entity.name.function.member.cpp - keyword.control.leaving-call.symbian
    ASSERT_EQUAL(a, b);
//  ^^^^^^^^^^^^ entity.name.function.call.cpp - keyword.control.leaving-call.symbian
    User::LeaveEnd();
//  ^^^^^^^^^^^^^^ - keyword.control.leave.symbian
    BOOTSTRAP(KMaxL);
//  ^^^^^^^^^ entity.name.function.call.cpp - keyword.control.trap.symbian
//            ^^^^^ - keyword.control.leaving-call.symbian
    }
