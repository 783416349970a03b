package com.acme.billing;

import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Needs classes that only its container has. */
public class PayServlet extends HttpServlet {
  /** Has its methods from an interface that only the container has. */
  interface SignedRequest extends HttpServletRequest {}

  /** Has its methods from a superclass that only the container has. */
  static class RefundServlet extends PayServlet {
    void refund(SignedRequest request) {}
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response) {}
}
