package com.acme.web;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** An import runs on a thread of its own, and lasts until {@link #finish} is called for it. */
@Path("import")
public class Imports {
  private static final ConcurrentMap<String, Semaphore> FINISHED = new ConcurrentHashMap<>();

  /** The style says how the request and the work end. */
  @POST
  @Produces("text/plain")
  public void start(
      @QueryParam("value") String id,
      @QueryParam("style") String style,
      @Suspended AsyncResponse response) {
    if (style.contains("timeout")) {
      response.setTimeout(100, TimeUnit.MILLISECONDS);
    }
    if (style.contains("handler")) {
      response.setTimeoutHandler(late -> late.resume("late"));
    }
    if (style.contains("cancel")) {
      response.cancel();
    }
    inBackground(id, style, () -> response.resume("done"));
  }

  static void start(String id, String style, HttpServletRequest request) {
    AsyncContext context = request.startAsync();
    context.setTimeout(style.contains("timeout") ? 100 : 0);
    inBackground(id, style, context::complete);
  }

  /** In the style "drop", the work ends and never answers. */
  private static void inBackground(String id, String style, Runnable answer) {
    Runnable work =
        () -> {
          Orders.ran("import " + id);
          finished(id).acquireUninterruptibly();
          if (!style.contains("drop")) {
            answer.run();
          }
        };
    new Thread(work).start();
  }

  static String finish(String id) {
    finished(id).release();
    return "done";
  }

  private static Semaphore finished(String id) {
    return FINISHED.computeIfAbsent(id, absent -> new Semaphore(0));
  }
}
