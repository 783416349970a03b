package com.acme.ejb;

import jakarta.ejb.EJB;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Reaches the bean over HTTP. */
@WebServlet("/ejb")
public class AuditedOrdersServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @EJB private transient AuditedOrders orders;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.getWriter().print(orders.create(request.getParameter("value")));
  }
}
