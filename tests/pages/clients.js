// The client libraries that real chat apps use.
import { fetchEventSource } from '@microsoft/fetch-event-source';
import { DefaultChatTransport } from 'ai';
import { io } from 'socket.io-client';
import { SSE } from 'sse.js';

Object.assign(window, { fetchEventSource, DefaultChatTransport, io, SSE });
