package com.acme.weaving;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.server.UnicastRemoteObject;
import java.util.Base64;

/** The two ends of a call by RMI. The server prints its stub, and the client is given that text. */
public final class RemoteCalls {
  /** RMI does not keep an exported object from being collected. */
  private static Bank exported;

  private RemoteCalls() {}

  public static String serve() throws IOException {
    return export(new Branch());
  }

  public static String serveProxy() throws IOException {
    return export(Proxies.proxy(Bank.class, (self, method, args) -> HeldLocks.keys()));
  }

  public static String call() throws Exception {
    return stub().transfer("a");
  }

  public static String callByReference() throws Exception {
    Bank reference = stub()::transfer;
    return reference.transfer("b");
  }

  public static String callByProxy() throws Exception {
    Bank stub = stub();
    return Proxies.proxy(Bank.class, (self, method, args) -> method.invoke(stub, args))
        .transfer("c");
  }

  /** An implementation in the client keeps the rule from being reported as unmatched. */
  public static String callLocally() {
    return new Branch().transfer("d");
  }

  private static String export(Bank bank) throws IOException {
    exported = bank;
    InetAddress loopback = InetAddress.getLoopbackAddress();
    System.setProperty("java.rmi.server.hostname", loopback.getHostAddress());
    Remote stub =
        UnicastRemoteObject.exportObject(
            exported, 0, null, port -> new ServerSocket(port, 0, loopback));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(stub);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  @SuppressWarnings("BanSerializableRead") // The bytes are the test's own.
  private static Bank stub() throws IOException, ClassNotFoundException {
    byte[] bytes = Base64.getDecoder().decode(System.getProperty("stub"));
    return (Bank) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }

  public interface Bank extends Remote {
    String transfer(String account) throws RemoteException;
  }

  public static class Branch implements Bank {
    @Override
    public String transfer(String account) {
      return HeldLocks.keys();
    }
  }
}
