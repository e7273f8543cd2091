// An Express app that relays a backend's stream through `compression`. Its argument is a file of settings.
import { readFileSync } from 'node:fs';
import http from 'node:http';
import compression from 'compression';
import express from 'express';

const { port, backend, lines: variant } = JSON.parse(readFileSync(process.argv[2], 'utf8'));

express()
  .use(compression())
  .use((request, response) => {
    const headers = { 'accept-encoding': request.headers['accept-encoding'] ?? 'identity' };
    request.resume();
    http.get({ host: '127.0.0.1', port: backend.port, path: request.url, headers }, (upstream) => {
      for (const name of ['content-type', 'content-encoding']) {
        if (upstream.headers[name]) response.setHeader(name, upstream.headers[name]);
      }
      if (variant === 'no-transform') response.setHeader('cache-control', 'no-transform');
      upstream.on('end', () => response.end());
      upstream.on('data', (bytes) => {
        response.write(bytes);
        if (variant === 'flush') response.flush();
      });
    });
  })
  .listen(port, '127.0.0.1');
