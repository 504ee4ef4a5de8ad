// What Symbian's libraries do, where their names do not say. Users add to it with the `api` setting.
import type { ApiTable } from './api';

const ARRAYS = 'RArray|RPointerArray|R*Array';
const DESCRIPTORS = 'TDes*|TBuf*|TPtr*|HBufC*|RBuf|RBuf8|RBuf16|TFileName|TFullName|TName|TPath|TLex*';
const BORROWS_ALL = ['borrows', 'borrows', 'borrows', 'borrows'] as const;

/** Facts about named classes. They hold even where the project has a body, which may be a stub. */
export const SYMBIAN_API: ApiTable = {
  // Leaving and ending
  'User::Leave|LeaveNoMemory': { leaves: 'always' },
  'User::LeaveIfError': { leaves: 'on-error', arguments: ['borrows'] },
  'User::LeaveIfNull': { leaves: 'on-null', arguments: ['borrows'] },
  'User::Panic|Invariant|Exit|PanicUnexpectedLeave': { noReturn: true, leaves: false },
  qFatal: { noReturn: true },
  'RWriteStream|R*WriteStream::operator<<': { leaves: true, arguments: ['borrows'] },
  'RReadStream|R*ReadStream::operator>>': { leaves: true, arguments: ['borrows'] },
  'LCleanedup*|LString*|LData::LCleanedup*|LString*|LData': { leaves: true },

  // Qt's bridges
  'QT_TRYCATCH_LEAVING|qt_symbian_exception2LeaveL': { leaves: true },
  'q_check_ptr|qBadAlloc': { throws: 'exception' },

  // The heap and the cleanup stack
  'User::Alloc|AllocZ|AllocL|AllocZL': { returns: 'owned' },
  'User::AllocLC': { returns: 'owned', pushes: ['result'] },
  'User::ReAllocL': { arguments: ['reallocates'], returns: 'owned', neverNull: true },
  'User::Free': { arguments: ['destroys-on-success'] },
  'CTrapCleanup::New': { installsCleanupStack: true, returns: 'borrowed' },
  'TAutoClose::Pop': { pops: 1 },
  'CActiveScheduler::Install|Add': { arguments: ['shares'] },
  'Mem::*': { arguments: [...BORROWS_ALL] },
  'RDebug::*': { arguments: [...BORROWS_ALL] },

  // Descriptors
  'HBufC*::New|NewMax|NewL|NewMaxL': { returns: 'owned' },
  'HBufC*::ReAllocL': { this: 'reallocates', returns: 'owned' },
  'HBufC*::ReAlloc': { this: 'unknown' },
  'RBuf|RBuf8|RBuf16::CreateL|CreateMaxL|ReAllocL': { this: 'opens' },
  'RBuf|RBuf8|RBuf16::Create|CreateMax|ReAlloc': { this: 'opens', returnsError: true },
  'RBuf|RBuf8|RBuf16::Assign': { this: 'opens', arguments: ['takes'] },
  'RBuf|RBuf8|RBuf16::Swap': { this: 'unknown', arguments: ['unknown'] },
  'RBuf|RBuf8|RBuf16::Length|MaxLength': { this: 'measures' },
  [`${DESCRIPTORS}::CopyLC`]: { leaves: false, pushes: [] },
  [`${DESCRIPTORS}::Alloc|AllocL`]: { returns: 'owned' },
  [`${DESCRIPTORS}::Append*|Insert|Copy*|Replace|Format|Compare*|Find*|Match*`]: {
    this: 'borrows',
    arguments: [...BORROWS_ALL],
  },

  // Containers
  [`${ARRAYS}::AppendL|InsertL|InsertIn*L|ReserveL`]: { this: 'opens', arguments: ['collects'] },
  [`${ARRAYS}::Append|Insert|InsertIn*|Reserve`]: { this: 'opens', arguments: ['collects'], returnsError: true },
  [`${ARRAYS}::Reset|ResetAndDestroy`]: { this: 'closes' },
  [`${ARRAYS}::Find*`]: { arguments: ['borrows'] },
  'RHash*|RPtrHash*::InsertL|ReserveL': { this: 'opens' },
  'RHash*|RPtrHash*::Insert|Reserve': { this: 'opens', returnsError: true },
  'TSglQue|TDblQue|TPriQue|TDeltaQue::Add*': { arguments: ['unknown'] },
  'REComSession::ListImplementationsL': { arguments: ['borrows', 'opens'] },
  'REComSession::CreateImplementationL': { returns: 'owned' },

  // Streams and files
  'RDes*Stream|RMem*Stream|RBuf*Stream::Open|Append|Insert|Truncate': { this: 'borrows' },
  'R*Stream::Attach': { this: 'unknown', arguments: ['takes'] },
  'C*FileStore::FromL|FromLC|NewL|NewLC': { arguments: ['unknown'] },

  'RProperty::Attach': { this: 'opens', returnsError: true },
  'RLibrary::Load': { this: 'opens', returnsError: true },
  'RFile::Temp|Duplicate|AdoptFrom*': { this: 'opens', returnsError: true },
  'RDbView|RSqlStatement::Prepare': { this: 'opens', returnsError: true },
  'RSqlStatement::PrepareL': { this: 'opens' },

  // The user interface
  'CAknPopupList::ExecuteLD': { this: 'destroys-on-success' },
  'StringLoader::LoadL': { returns: 'owned' },
  'CnvUtfConverter::ConvertFromUnicodeTo*L|ConvertToUnicodeFrom*L': { returns: 'owned' },
  'CGulIcon::NewL': { returns: 'owned', arguments: ['takes-on-success', 'takes-on-success'] },
  'AknsUtils|AknIconUtils::Create*IconLC|CreateMaskedBitmapLC': { pushes: ['other', 'other'] },
  'AknsUtils::CreateGulIconL': { returns: 'owned' },

  // Personal information
  'CCalEntryView::FetchL': { returns: 'owned', arguments: ['borrows', 'opens'] },
  'CCalEntry::NewL': { returns: 'owned', arguments: ['unknown', 'takes-on-success'] },
  'CCalEntry::AlarmL|GeoValueL': { returns: 'owned' },
  'CContactDatabase::ReadContactL|ReadMinimalContactL|OpenContactL|FindLC|CreateContactGroupL|GetGroupIdListL': {
    returns: 'owned',
  },
};

/** What functions of these names usually do, in any class. A body in the project outranks these entries. */
export const SYMBIAN_CONVENTIONS: ApiTable = {
  '*::AppendL|InsertL|InsertInOrderL|InsertInOrderAllowRepeatsL': { arguments: ['collects', 'collects'] },
  '*::Append|Insert|InsertInOrder|InsertInOrderAllowRepeats': { arguments: ['collects'], returnsError: true },
  '*::Close|Release|Destroy|Disconnect|ResetAndDestroy': { this: 'closes' },

  '*::ConstructLD': { this: 'destroys-on-leave' },
  '*::Attach|Reattach|Adopt*': { arguments: ['takes'] },
  '*::SwapControlL': { neverNull: true },
  '*::PrepareLC': { pushes: ['this'] },
  '*::RunLD': { pops: 1 },
  '*::ReAllocL': { this: 'reallocates', returns: 'owned' },
  '*::AllocL|AllocReadResourceL|AllocReadResourceAsDes*L|AllocReadL|GetTextInHBufL|ReadDesC*ArrayResourceL|ReadHBufC*L':
    { returns: 'owned' },
  '*::SetContainerWindowL|SetMopParent|SetObserver': { arguments: ['borrows'] },

  'R*::Pop': { pops: 1 },
  'R*::OpenL|ConnectL|CreateL|ReplaceL': { this: 'opens', returnsError: true },
  'R*::OpenLC|ConnectLC|CreateLC|ReplaceLC|AppendLC': { this: 'opens', pushes: ['this'] },
  'R*::Open|Connect|Create|Replace|OpenGlobal|CreateLocal|CreateGlobal': { this: 'opens', returnsError: true },
  'R*::Count|Handle|SubSessionHandle': { this: 'measures' },
  'R*::Reset*|Clean*|Clear*|Free*|Close*|Transfer*|SetHandle*': { this: 'unknown' },
  // The empty class name matches an unknown class, since the type of `Components()` is seldom declared in the project.
  'CCoeControlArray|::AppendLC': { arguments: ['takes'] },
  Panic: { noReturn: true },
};
