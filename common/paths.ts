// Paths as a trace or a log spells them, which may be from another system.

export function segmentsOf(file: string): string[] {
  return file.split(/[\\/]/);
}

export function baseName(file: string): string {
  return segmentsOf(file).at(-1) ?? '';
}
