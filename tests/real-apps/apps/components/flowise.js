// A Solid web component, and server-sent events whose JSON names its own type.
import Chatbot from '../flowise/package/dist/web.js';

document.body.append(document.createElement('flowise-fullchatbot'));
Chatbot.initFull({ chatflowid: 'flow', apiHost: location.origin });
