// Preloaded with `node -r`: a server that would listen on every interface listens on loopback.
const net = require("node:net");

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (where, ...rest) {
  const port = Number(typeof where === "object" ? where.port : where);
  return listen.call(this, port, "127.0.0.1", ...rest.filter((item) => typeof item === "function"));
};
