// A chat in Angular with zone.js, which must already be loaded. It counts its change detections.
import '@angular/compiler';
import { Component, NgZone, inject } from '@angular/core';
import { DomSanitizer, bootstrapApplication } from '@angular/platform-browser';

/** A page that loops would never answer the test. */
const MOST_CHECKS = 2000;

window.startAngular = async (binding, url) => {
  const state = { checks: 0 };
  class Chat {
    sanitizer = inject(DomSanitizer);
    text = '';

    /** A fresh object on each call, so that every check rewrites the element. */
    html() {
      return state.checks > MOST_CHECKS ? this.text : this.sanitizer.bypassSecurityTrustHtml(`<p>${this.text}</p>`);
    }

    ngDoCheck() {
      state.checks++;
    }

    // With `then`, since zone.js cannot follow a native `await`.
    ask() {
      const decoder = new TextDecoder();
      const read = (reader) =>
        reader.read().then(({ done, value }) => {
          if (done) return (state.done = true);
          for (const [, word] of decoder.decode(value).matchAll(/"content":"(.*?)"/g)) this.text += word;
          state.reads++;
          return read(reader);
        });
      state.reads = 0;
      fetch(url, ASK).then((response) => read(response.body.getReader()));
    }
  }
  const answer = binding === 'innerHTML' ? '<div [innerHTML]="html()"></div>' : '<div>{{ text }}</div>';
  document.body.append(document.createElement('test-chat'));
  const app = await bootstrapApplication(
    Component({ selector: 'test-chat', template: `<button (click)="ask()">Ask</button>${answer}` })(Chat),
  );
  return Object.assign(state, { zone: app.injector.get(NgZone) });
};
