FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
ENV NODE_ENV=production ONCEWARD_HOME=/var/lib/onceward
COPY --from=build /app /app
RUN chmod +x /app/dist/cli/main.js \
  && ln -s /app/dist/cli/main.js /usr/local/bin/onceward \
  && install -d -o 1000 -g 1000 -m 700 /var/lib/onceward
WORKDIR /app
# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 7420 7421 7422
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["--help"]
