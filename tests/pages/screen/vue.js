import hljs from 'highlight.js/lib/common';
import markdownIt from 'markdown-it';
import { createApp, h, ref } from 'vue';

const markdown = markdownIt({
  typographer: true,
  highlight: (code, language) => (hljs.getLanguage(language) ? hljs.highlight(code, { language }).value : ''),
});

window.mount = (element) => {
  const answer = ref('');
  createApp(() => h('div', { innerHTML: markdown.render(answer.value) })).mount(element);
  return (text) => (answer.value = text);
};
