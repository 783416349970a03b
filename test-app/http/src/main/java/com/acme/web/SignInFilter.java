package com.acme.web;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Wraps the request as a security library does, and notices failures as a transaction would. */
@WebFilter(value = "/*", asyncSupported = true)
public class SignInFilter implements Filter {
  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    ((HttpServletResponse) response).setHeader("Access-Control-Allow-Origin", "*");
    ServletRequest signedIn =
        new HttpServletRequestWrapper((HttpServletRequest) request) {
          @Override
          public String getRemoteUser() {
            return getHeader("X-User");
          }
        };
    try {
      chain.doFilter(signedIn, response);
    } catch (IOException | ServletException | RuntimeException e) {
      System.out.println("filter rolled back " + request.getParameter("value"));
      throw e;
    }
  }
}
