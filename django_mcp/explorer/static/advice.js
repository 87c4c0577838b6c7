// What to do about a call that was turned away before it could do its work.

import { usesLogin } from "./identity.js";

export function adviceOn(endpoint, { status, reply, transcript }) {
  if (!reply) {
    if (status === 200) return "The reply ended before its result.";
    const answer = status ? `answered ${status}` : "redirected the request";
    return `Something in front of the endpoint, such as middleware or a proxy, ${answer}.`;
  }
  if (status === 403 && /Origin/.test(reply.error?.message)) {
    return `Name this host in ALLOWED_HOSTS, or add ${location.origin} to ALLOWED_ORIGINS.`;
  }
  if (status === 401 && !usesLogin()) {
    return "Paste the whole value of the header, with its scheme: Bearer … or Token ….";
  }
  if (status === 401 && !endpoint.takes_session) {
    return (
      "This endpoint has no SessionAuthentication, so it does not take your login. " +
      "Call as an Authorization header instead."
    );
  }
  if (transcript?.status === 401 && usesLogin()) {
    return "This view does not take your login. Call as an Authorization header instead.";
  }
  return null;
}
