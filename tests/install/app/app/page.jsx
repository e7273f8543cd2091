'use client';
import { useEffect } from 'react';
import { install } from 'streamgauge';
import { o200k } from 'streamgauge/tokenizer';
import { measure } from '../measure.js';

// At the top level, so that it also runs in server rendering.
const gauge = install({ tokenizer: o200k() });

export default function Page() {
  useEffect(() => void measure(gauge), []);
  return <p id="answer" />;
}
