// SYNTAX TEST "source.cpp" "traps and cleanup calls"

void CStore::Add()
    {
    TRAPD(error, AddL());
//  ^^^^^ keyword.control.trap.symbian
//               ^^^^ keyword.control.leaving-call.symbian
    TRAP (error, { Reset(); });
//  ^^^^ keyword.control.trap.symbian
//                 ^^^^^ entity.name.function.call.cpp
    TRAP_IGNORE(iLog->WriteL());
//  ^^^^^^^^^^^ keyword.control.trap.symbian
//                    ^^^^^^ keyword.control.leaving-call.symbian
    CleanupStack::PushL(item);
//  ^^^^^^^^^^^^^^^^^^^ keyword.other.cleanup.symbian
    CleanupClosePushL(file);
//  ^^^^^^^^^^^^^^^^^ keyword.other.cleanup.symbian
    CleanupDeletePushL<TEntry>(entry);
//  ^^^^^^^^^^^^^^^^^^ keyword.other.cleanup.symbian
    buffer.CleanupClosePushL();
//  ^^^^^^ variable.other.object.access.cpp
//         ^^^^^^^^^^^^^^^^^ keyword.other.cleanup.symbian
    CleanupStack::PopAndDestroy(2, item);
//  ^^^^^^^^^^^^^^^^^^^^^^^^^^^ keyword.other.cleanup.symbian
    }
