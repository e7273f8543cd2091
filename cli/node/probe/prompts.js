const TOPICS = [
  'why the sky is blue',
  'how a refrigerator keeps food cold',
  'what causes the tides',
  'how bread rises',
  'why leaves change colour in autumn',
  'how a compass works',
  'what makes a rainbow',
  'how bees find flowers',
  'why ice floats on water',
  'how a bicycle stays upright',
];
const READERS = ['', ' to a child', ' to a student', ' to an engineer', ' to a journalist'];

/** All different, so that no cache answers; alike in size; and long enough in their answers to show a buffer. */
export const DEFAULT_PROMPTS = READERS.flatMap((reader) =>
  TOPICS.map((topic) => `In about 100 words, explain${reader} ${topic}.`),
);

/**
 * The measured runs take prompts from the start of the list, and the others from its end, so that a run is asked the
 * same whatever the warm-up. Past the default list's end a number keeps them different.
 * @type {(prompts: string[], index: number) => string}
 */
export function promptAt(prompts, index) {
  const prompt = /** @type {string} */ (prompts.at(index % prompts.length));
  const isReused = index < 0 || index >= prompts.length;
  return prompts === DEFAULT_PROMPTS && isReused ? `Question ${Math.abs(index)}. ${prompt}` : prompt;
}
