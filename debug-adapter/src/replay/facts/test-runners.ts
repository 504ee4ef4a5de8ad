/** What the stack of an unwind tells of the gtest, Catch2 or doctest run that it is part of. */
import { bareName } from '../../../../common/demangled-names';
import type { Frame, Route } from '../../trace/model';
import { isLibraryCode, isTestFramework } from '../../trace/own-code';

/** The function that calls a test inside a `try`, and the callers that it may be inlined into. */
const runners = Object.entries({
  gtest: /\btesting::(internal::HandleExceptionsInMethodIfSupported<|(Test(Info|Suite|Case)?|UnitTest)::Run\()/,
  Catch2: /^Catch::RunContext::run(Current)?Test\(/,
  doctest: /^doctest::Context::run\(/,
});

/** A failed REQUIRE, or a SKIP, leaves its test with one of these. */
const signalType = /^(Catch|doctest::detail)::Test(Failure|Skip)Exception$/;

function frameworkOf({ function: name = '' }: Frame): string | undefined {
  return runners.find(([, pattern]) => pattern.test(name))?.[0];
}

/** Names the framework whose last handler took the exception, which therefore escaped from a test. */
export function catchingRunner({ stack, steps }: Route): string | undefined {
  const last = steps.at(-1);
  return last?.action === 'catch' ? frameworkOf(stack[last.depth] ?? {}) : undefined;
}

export function isUnderRunner({ stack }: Route): boolean {
  return stack.some((frame) => frameworkOf(frame) !== undefined);
}

/** The frame that the runner called: the body of a test, or a function of its fixture. */
export function testBodyOf({ stack }: Route): Frame | undefined {
  const runner = stack.findIndex((frame) => frameworkOf(frame) !== undefined);
  return stack.slice(0, Math.max(runner, 0)).findLast((frame) => !isLibraryCode(frame));
}

/** Gives `Suite_Name` for the body of gtest's `TEST(Suite, Name)`. */
export function gtestClassOf({ function: name = '' }: Frame): string | undefined {
  return /(\w+)_Test::TestBody$/.exec(bareName(name))?.[1];
}

/** Gives `Suite::SetUpTestSuite()` for that function, and likewise for the others that gtest runs around tests. */
export function fixtureFunctionOf({ function: name = '' }: Frame): string | undefined {
  const found = /(\w+::)?\b(SetUp|TearDown)(TestSuite|TestCase)?$/.exec(bareName(name));
  return found ? `${found[0]}()` : undefined;
}

/** Whether a framework unwinds for its own ends: to leave a test, or to read the message of an exception. */
export function isBookkeeping({ kind, type = '', stack }: Route): boolean {
  if (kind !== 'rethrow') return signalType.test(type);
  return (
    isTestFramework(stack[0] ?? {}) || stack.some((frame) => frame.function?.includes('::translateActiveException'))
  );
}
