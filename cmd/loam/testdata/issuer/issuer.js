// A real OpenID Connect issuer for the tests of sign-in. Its argument is the address of a Loam server.
// It listens on loopback, prints its own address, and ends when its standard input does.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import Provider from "oidc-provider";

const loam = process.argv[2];
const manyGroups = (/** @type {number} */ length) => Array.from({ length }, (_, i) => `a-group-with-a-long-name-${i}`);

/** @type {Record<string, object>} */
const people = {
  ana: { email: "Ana@example.com", email_verified: true, groups: ["staff", ...manyGroups(200)] }, // too much for one cookie
  bo: { email: "bo@example.com", email_verified: true },
  crowded: { email: "crowded@example.com", email_verified: true, groups: manyGroups(600) },
  stranger: { email: "stranger@elsewhere.example", email_verified: true },
};

const server = createServer((req, res) => route(req, res).catch((err) => res.writeHead(500).end(String(err))));
await once(server.listen(0, "127.0.0.1"), "listening");
const issuer = `http://localhost:${server.address().port}`; // to a browser, another site than Loam's 127.0.0.1

let isDown = false;
let signingKey = await newKey();
let provider = newProvider();

async function newKey() {
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  return { ...(await exportJWK(privateKey)), kid: randomUUID(), alg: "RS256" };
}

function newProvider() {
  return new Provider(issuer, {
    jwks: { keys: [signingKey] },
    cookies: { keys: [randomUUID()] },
    clients: [{ client_id: "loam-page", client_secret: "page-secret", redirect_uris: [`${loam}/sign-in/callback`] }],
    pkce: { required: () => true },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    extraTokenClaims: (_, token) => people[token.accountId],
    scopes: ["openid", "memory"],
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    renderError: (ctx, out) => (ctx.body = out), // the stock pages load a font from the internet
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: { getResourceServerInfo: () => ({ scope: "memory", accessTokenFormat: "jwt" }) },
    },
  });
}

/** Asks who is there, believes the answer, and consents for them. @type {import("node:http").RequestListener} */
async function interact(req, res) {
  const accountId = new URL(req.url, issuer).searchParams.get("login");
  if (!accountId) {
    return res.writeHead(200, { "Content-Type": "text/html" }).end("<h1>Who are you?</h1><form><input name=login></form>");
  }
  if (!people[accountId]) {
    return provider.interactionFinished(req, res, { error: "access_denied", error_description: "no such person" });
  }
  const { params } = await provider.interactionDetails(req, res);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  grant.addResourceScope(params.resource, "memory");
  return provider.interactionFinished(req, res, { login: { accountId }, consent: { grantId: await grant.save() } });
}

/** What a test can ask for. @type {Record<string, (claims: object) => unknown>} */
const controls = {
  "/test/signed": (claims) => sign(claims, signingKey),
  "/test/signed-by-another": async (claims) => sign(claims, await newKey()),
  "/test/unsigned": (claims) => new UnsecuredJWT(claims).encode(),
  "/test/down": () => (isDown = true),
  "/test/up": () => (isDown = false),
  "/test/rotate": async () => {
    signingKey = await newKey();
    provider = newProvider();
  },
};

/** @type {(claims: object, key: object) => Promise<string>} */
function sign(claims, key) {
  return new SignJWT(claims).setProtectedHeader({ alg: "RS256", kid: signingKey.kid }).sign(key);
}

/** @type {import("node:http").RequestListener} */
async function route(req, res) {
  if (req.url in controls) {
    return res.end(String(await controls[req.url](await json(req))));
  }
  if (isDown) {
    return req.socket.destroy();
  }
  return req.url.startsWith("/interaction/") ? interact(req, res) : provider.callback()(req, res);
}

console.log(issuer);
process.stdin.on("end", () => process.exit()).resume();
