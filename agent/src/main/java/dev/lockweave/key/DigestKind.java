package dev.lockweave.key;

import dev.lockweave.host.Supertypes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a digest treats the objects of a class, and the library types that get special treatment. */
public enum DigestKind {
  /** Part of the call's context, such as a response or a connection, not of what was asked for. */
  IGNORED,
  /** It has content that cannot be read, or not without consuming it. The call fails. */
  UNREADABLE,
  /** A value whose {@code toString()} shows all of it. The JDK's fields differ between releases. */
  PRINTED,
  /** A collection or a map, of which only the elements count. */
  ELEMENTS,
  FIELDS,
  ENTITY_PROXY,
  HIBERNATE_COLLECTION,
  ECLIPSELINK_COLLECTION,
  UPLOAD;

  static final String DOM_NODE = "org.w3c.dom.Node";

  /** The first entry that is a supertype of a class decides. */
  private static final Map<String, DigestKind> BY_SUPERTYPE = new LinkedHashMap<>();

  static {
    ENTITY_PROXY.add("org.hibernate.proxy.", "HibernateProxy");
    HIBERNATE_COLLECTION.add(
        "org.hibernate.collection.", "PersistentCollection spi.PersistentCollection");
    ECLIPSELINK_COLLECTION.add("org.eclipse.persistence.indirection.", "IndirectContainer");
    UPLOAD.add("org.springframework.web.multipart.", "MultipartFile");
    IGNORED.add("java.lang.", "Thread ClassLoader ref.Reference");
    IGNORED.add("java.", "io.OutputStream io.Writer sql.Connection sql.Statement");
    IGNORED.add("java.util.", "Random logging.Logger concurrent.Executor concurrent.locks.Lock");
    IGNORED.add(
        "org.", "slf4j.Logger hibernate.SharedSessionContract apache.ibatis.session.SqlSession");
    IGNORED.add("com.", "sun.net.httpserver.HttpExchange rabbitmq.client.Channel");
    IGNORED.add("", "io.grpc.stub.StreamObserver kotlin.coroutines.Continuation");
    IGNORED.add(
        "org.springframework.",
        "http.HttpMessage ui.Model ui.ModelMap validation.Errors beans.factory.BeanFactory"
            + " web.context.request.RequestAttributes web.server.ServerWebExchange"
            + " web.server.WebSession web.socket.WebSocketSession"
            + " web.reactive.function.server.ServerRequest web.servlet.function.ServerRequest");
    for (String edition : Arrays.asList("javax.", "jakarta.")) {
      IGNORED.add(
          edition + "servlet.",
          "ServletRequest ServletResponse ServletContext AsyncContext http.HttpSession");
      IGNORED.add(
          edition + "ws.rs.",
          "container.AsyncResponse core.HttpHeaders core.Request core.SecurityContext core.UriInfo");
      IGNORED.add(edition, "persistence.EntityManager jms.Session websocket.Session");
      UNREADABLE.add(edition, "servlet.http.Part");
    }
    // These proxies stand for data, unlike the proxy of a service bean below.
    UNREADABLE.add("org.springframework.", "data.projection.TargetAware aop.scope.ScopedObject");
    IGNORED.add("org.springframework.", "aop.SpringProxy");
    UNREADABLE.add("java.", "lang.AutoCloseable util.Iterator util.Enumeration sql.Blob sql.Clob");
    UNREADABLE.add("java.util.concurrent.", "Future CompletionStage Flow$Publisher");
    UNREADABLE.add("org.", "reactivestreams.Publisher springframework.core.io.InputStreamSource");
    UNREADABLE.add("", DOM_NODE + " org.jboss.weld.proxy.WeldClientProxy");
  }

  private void add(String prefix, String names) {
    for (String name : names.split(" ", -1)) {
      BY_SUPERTYPE.put(prefix + name, this);
    }
  }

  /** The kind that follows from a type's supertypes alone, or null. */
  public static @Nullable DigestKind ofSupertypes(Class<?> type) {
    Set<String> supertypes = supertypeNames(type);
    for (Map.Entry<String, DigestKind> known : BY_SUPERTYPE.entrySet()) {
      if (supertypes.contains(known.getKey())) {
        return known.getValue();
      }
    }
    return null;
  }

  static Set<String> supertypeNames(Class<?> type) {
    return Supertypes.of(type).stream().map(Class::getName).collect(Collectors.toSet());
  }
}
