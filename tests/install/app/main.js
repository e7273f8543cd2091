import { install } from 'streamgauge';
import { o200k } from 'streamgauge/tokenizer';
import { measure } from './measure.js';

measure(install({ tokenizer: o200k() }));
