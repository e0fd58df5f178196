// Preloaded with `node -r`: a server that would listen on every interface listens on loopback. The official suite
// reads its port right after listen(), which a host argument would make asynchronous, so the address is set one
// step down.
const { Server } = require("node:net");

const bind = Server.prototype._listen2;
if (!bind) throw new Error("this version of Node cannot be held to loopback");
Server.prototype._listen2 = function (address, port, family, ...rest) {
  return bind.call(this, "127.0.0.1", port, 4, ...rest);
};
