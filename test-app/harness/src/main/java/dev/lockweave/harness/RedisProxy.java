package dev.lockweave.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * A stand-in for a Redis proxy or a hosted service, in front of real servers. With several servers
 * it sends each command to the shard of its first key, and has no SUBSCRIBE, as Envoy does.
 */
public final class RedisProxy implements AutoCloseable {
  /** What a service refuses, with the error that it gives. */
  public enum Limit {
    /** Redis Enterprise, Azure and ElastiCache Serverless. */
    NO_CROSS_SLOT_SCRIPTS,
    /** ElastiCache Serverless and Envoy. */
    NO_KEYLESS_SCRIPTS,
    NO_WAIT,
    NO_INFO,
    NO_INFO_IN_SCRIPTS,
    /** Dragonfly. */
    NO_UNDECLARED_KEYS
  }

  /** Hides the real {@code redis} from a script behind one that checks each command. */
  private static final String SCRIPT_GUARD =
      """
      local real, declared = redis, {}
      local keyless = {time = 1, info = 1, publish = 1, spublish = 1, pubsub = 1}
      for _, key in ipairs(KEYS) do declared[key] = true end
      local function refusal(command, key)
        if %b and command == 'info' then
          return {err = 'ERR This Redis command is not allowed from script'}
        elseif %b and not keyless[command] and not declared[key] then
          return {err = 'ERR script tried accessing undeclared key, key: ' .. key}
        end
      end
      local redis = {
        pcall = function(...) return refusal(...) or real.pcall(...) end,
        call = function(...) if refusal(...) then error(refusal(...)) end return real.call(...) end,
      }
      """;

  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = Unchecked.get(() -> new ServerSocket(0, 512, LOOPBACK));
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Map<String, String> scriptsByDigest = new ConcurrentHashMap<>();
  private final List<Integer> ports;
  private final Set<Limit> limits = EnumSet.noneOf(Limit.class);

  private RedisProxy(List<RedisServer> shards, Limit... limits) {
    ports = shards.stream().map(RedisServer::port).toList();
    this.limits.addAll(List.of(limits));
    ProxiedConnection.startThread(this::accept);
  }

  public static RedisProxy sharding(List<RedisServer> shards, Limit... limits) {
    return new RedisProxy(shards, limits);
  }

  public static RedisProxy to(RedisServer server, Limit... limits) {
    return new RedisProxy(List.of(server), limits);
  }

  public String url() {
    return "redis://127.0.0.1:" + listener.getLocalPort();
  }

  /** The index of the server that a key is sent to. */
  public int shardOf(String key) {
    return Math.floorMod(key.hashCode(), ports.size());
  }

  @Override
  public void close() {
    ProxiedConnection.close(listener);
    sockets.forEach(ProxiedConnection::close);
  }

  private void accept() throws IOException {
    while (true) {
      Connection client = new Connection(listener.accept());
      ProxiedConnection.startThread(() -> serve(client));
    }
  }

  private void serve(Connection client) throws IOException {
    Map<Integer, Connection> backends = new HashMap<>();
    try {
      while (true) {
        List<String> command = client.readCommand();
        String refusal = refusal(command);
        if (refusal != null) {
          client.write("-" + refusal + "\r\n");
        } else if (command.get(0).equals("SUBSCRIBE")) {
          relay(client, backend(backends, 0), command);
        } else {
          client.write(forward(guarded(command), backends));
        }
      }
    } finally {
      client.close();
      backends.values().forEach(Connection::close);
    }
  }

  private String refusal(List<String> command) {
    String name = command.get(0);
    if (name.equals("WAIT") && limits.contains(Limit.NO_WAIT)
        || name.equals("INFO") && limits.contains(Limit.NO_INFO)
        || name.equals("SUBSCRIBE") && ports.size() > 1) {
      return "ERR unknown command '" + name + "'";
    }
    if (!name.startsWith("EVAL")) {
      return null;
    }
    List<String> keys = scriptKeys(command);
    if (keys.isEmpty() && limits.contains(Limit.NO_KEYLESS_SCRIPTS)) {
      return "ERR Lua scripts without any input keys are not supported";
    }
    if (limits.contains(Limit.NO_CROSS_SLOT_SCRIPTS)
        && keys.stream().map(JedisClusterCRC16::getSlot).distinct().count() > 1) {
      return "CROSSSLOT Keys in request don't hash to the same slot";
    }
    boolean unknown = name.equals("EVALSHA") && !scriptsByDigest.containsKey(command.get(1));
    return unknown ? "NOSCRIPT No matching script" : null;
  }

  private List<String> guarded(List<String> command) {
    if (!command.get(0).startsWith("EVAL")) {
      return command;
    }
    String script = command.get(1);
    if (command.get(0).equals("EVALSHA")) {
      script = scriptsByDigest.get(script);
    } else {
      scriptsByDigest.put(sha1(script), script);
    }
    boolean noInfo = limits.contains(Limit.NO_INFO) || limits.contains(Limit.NO_INFO_IN_SCRIPTS);
    List<String> guarded = new ArrayList<>(command);
    guarded.set(0, "EVAL");
    guarded.set(
        1, SCRIPT_GUARD.formatted(noInfo, limits.contains(Limit.NO_UNDECLARED_KEYS)) + script);
    return guarded;
  }

  /** The client's connection outlives a server's, so that the client cannot see a restart. */
  private String forward(List<String> command, Map<Integer, Connection> backends) {
    List<String> keys = command.get(0).equals("EVAL") ? scriptKeys(command) : List.of();
    int shard = keys.isEmpty() ? 0 : shardOf(keys.get(0));
    try {
      Connection backend = backend(backends, shard);
      backend.writeCommand(command);
      return backend.readReply();
    } catch (IOException e) {
      Optional.ofNullable(backends.remove(shard)).ifPresent(Connection::close);
      return "-ERR upstream failure\r\n";
    }
  }

  private Connection backend(Map<Integer, Connection> backends, int shard) throws IOException {
    if (!backends.containsKey(shard)) {
      backends.put(shard, new Connection(new Socket(LOOPBACK, ports.get(shard))));
    }
    return backends.get(shard);
  }

  /** Passes everything on, both ways, until either side closes. */
  private static void relay(Connection client, Connection backend, List<String> first)
      throws IOException {
    backend.writeCommand(first);
    ProxiedConnection.startThread(
        () -> {
          try {
            backend.in.transferTo(client.socket.getOutputStream());
          } finally {
            client.close();
          }
        });
    client.in.transferTo(backend.socket.getOutputStream());
  }

  private static String sha1(String script) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-1").digest(script.getBytes(ISO_8859_1)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> scriptKeys(List<String> command) {
    return command.subList(3, 3 + Integer.parseInt(command.get(2)));
  }

  /** Speaks Redis's protocol, with one character for each byte. */
  private final class Connection {
    final Socket socket;
    final InputStream in;

    Connection(Socket socket) throws IOException {
      this.socket = socket;
      socket.setTcpNoDelay(true);
      in = new BufferedInputStream(socket.getInputStream());
      sockets.add(socket);
    }

    List<String> readCommand() throws IOException {
      List<String> command = new ArrayList<>();
      for (int left = size(readLine()); left > 0; left--) {
        int length = size(readLine());
        command.add(read(length + 2).substring(0, length));
      }
      return command;
    }

    String readReply() throws IOException {
      String line = readLine();
      StringBuilder reply = new StringBuilder(line);
      if (line.startsWith("$") && size(line) >= 0) {
        reply.append(read(size(line) + 2));
      }
      for (int left = line.startsWith("*") ? size(line) : 0; left > 0; left--) {
        reply.append(readReply());
      }
      return reply.toString();
    }

    void writeCommand(List<String> command) throws IOException {
      write(
          command.stream()
              .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
              .collect(Collectors.joining("", "*" + command.size() + "\r\n", "")));
    }

    void write(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    void close() {
      sockets.remove(socket);
      ProxiedConnection.close(socket);
    }

    private String readLine() throws IOException {
      StringBuilder line = new StringBuilder();
      do {
        line.append(read(1));
      } while (line.charAt(line.length() - 1) != '\n');
      return line.toString();
    }

    private String read(int length) throws IOException {
      byte[] bytes = in.readNBytes(length);
      if (bytes.length < length) {
        throw new EOFException();
      }
      return new String(bytes, ISO_8859_1);
    }

    private static int size(String line) {
      return Integer.parseInt(line.substring(1).trim());
    }
  }
}
