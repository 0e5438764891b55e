// A reader's file that cannot be used. The message is for the reader.
export class Refusal extends Error {}

export function refuse(what) {
  throw new Refusal(
    `It uses ${what}, for which this page cannot promise the ids that Python gives. The playground's guide lists the parts that it supports. Python's tokenizers library can still load the file.`,
  );
}
