import * as Sentry from '@sentry/browser';
import posthog from 'posthog-js';

Object.assign(window, { Sentry, posthog });
