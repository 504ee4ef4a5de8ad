// Prints the program of a seed as one file, which can be checked, built and swept.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { argumentsOf } from '../../bench/corpus';
import { generateProgram } from './generate';

const [seed] = argumentsOf('SEED', 1);
const { source, entry, ingredients, isPlain } = generateProgram(Number(seed));
const library = readFileSync(path.join(__dirname, 'library.h'), 'utf8').replace(/^.*#pragma once\n/s, '');

console.log(`// ${isPlain ? 'Plain' : 'Not plain'}: ${ingredients.join('; ')}
#include <e32debug.h>
${source.replace('#include "library.h"\n', library)}
void Trace(const char* aEvent, TInt aValue)
    {
    RDebug::Printf("%s %d", aEvent, aValue);
    }

GLDEF_C TInt E32Main()
    {
    CTrapCleanup* cleanup = CTrapCleanup::New();
    if (!cleanup) return KErrNoMemory;
    for (TInt input = 0; input < 4; input++)
        {
        TRAP_IGNORE(${entry}(input & 1, input & 2));
        }
    delete cleanup;
    return KErrNone;
    }`);
