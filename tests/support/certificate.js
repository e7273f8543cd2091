import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes key.pem and cert.pem for 127.0.0.1 in a folder, and gives them as `https.createServer` takes them. */
export function selfSigned(folder) {
  const subject = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  const make = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem ${subject}`;
  execFileSync('openssl', make.split(' '), { cwd: folder, stdio: 'ignore' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(folder, name)));
  return { key, cert };
}
