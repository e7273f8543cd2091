/** Of an even count, the upper of the middle two. */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
