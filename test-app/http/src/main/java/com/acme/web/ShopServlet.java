package com.acme.web;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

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
}
