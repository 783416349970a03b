package com.acme.web;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.Scanner;
import java.util.function.Consumer;

/** The parameter {@code style} says how it treats its response and its failures. */
@WebServlet("/servlet/*")
public class ShopServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (request.getPathInfo().equals("/echo")) {
      Orders.echo();
      response.getWriter().print(request.getReader().readLine());
      return;
    }
    if (request.getPathInfo().equals("/receive")) {
      Orders.receive(request);
      String body = new Scanner(request.getInputStream(), "US-ASCII").nextLine();
      response.getWriter().print(body + " " + request.getParameter("event"));
      return;
    }
    if (request.getPathInfo().equals("/verify")) {
      verify(request, response);
      return;
    }
    String style = String.valueOf(request.getParameter("style"));
    if (style.equals("session")) {
      response.setHeader("X-Session", request.getSession().getId());
    }
    response.setContentType("text/plain");
    response.getWriter().print(style.equals("null") ? "" : "begun ");
    if (style.equals("streaming")) {
      response.flushBuffer();
    }
    try {
      response
          .getWriter()
          .print(Actions.run(request.getPathInfo().substring(1), request.getParameter("value")));
    } catch (RuntimeException e) {
      if (style.equals("streaming")) {
        response.getWriter().print(e.getClass().getSimpleName());
      } else if (style.equals("catching")) {
        response.sendError(500, Actions.report(e));
      } else {
        throw e;
      }
    }
  }

  /** Answers with the failures of two calls that get the request, and then with its body. */
  private static void verify(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    for (Consumer<Object> check :
        Arrays.<Consumer<Object>>asList(Orders::checkSignature, Orders::checkSchema)) {
      try {
        check.accept(request);
      } catch (RuntimeException e) {
        response.getWriter().print(e.getClass().getSimpleName() + " ");
      }
    }
    response.getWriter().print(new Scanner(request.getInputStream(), "UTF-8").nextLine());
  }
}
