// SYNTAX TEST "source.cpp" "leaves, and calls that may leave"

void CStore::AddL()
    {
    User::LeaveIfError(iFs.Connect());
//  ^^^^^^^^^^^^^^^^^^ keyword.control.leave.symbian
//                         ^^^^^^^ entity.name.function.member.cpp
    if (iFull) User::Leave(KErrOverflow);
//             ^^^^^^^^^^^ keyword.control.leave.symbian
    CItem* item = new (ELeave) CItem;
//                     ^^^^^^ keyword.control.leave.symbian
    ResetL();
//  ^^^^^^ keyword.control.leaving-call.symbian
    CItem* copy = CItem::NewLC(*item);
//                ^^^^^^^ - keyword.control.leaving-call.symbian
//                       ^^^^^ keyword.control.leaving-call.symbian
    item->SetNameL(aName.AllocL(), 1);
//  ^^^^ variable.other.object.access.cpp
//        ^^^^^^^^ keyword.control.leaving-call.symbian
//                       ^^^^^^ keyword.control.leaving-call.symbian
//                                 ^ constant.numeric.decimal.cpp
    iModel.iItems->AppendL(item);
//                 ^^^^^^^ keyword.control.leaving-call.symbian
    Model().OpenDBL();
//  ^^^^^ entity.name.function.call.cpp
//          ^^^^^^^ keyword.control.leaving-call.symbian
    iItems[0]->ExecuteLD();
//             ^^^^^^^^^ keyword.control.leaving-call.symbian
    this->SaveL();
//  ^^^^ variable.language.this.cpp
//        ^^^^^ keyword.control.leaving-call.symbian
    return CreateL();
//         ^^^^^^^ keyword.control.leaving-call.symbian
    }

#define CHECK(code) User::LeaveIfError(code)
//                  ^^^^^^^^^^^^^^^^^^ keyword.control.leave.symbian
