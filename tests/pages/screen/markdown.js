import hljs from 'highlight.js/lib/common';
import katex from 'katex';
import { marked } from 'marked';

Object.assign(window, { hljs, katex, marked });
