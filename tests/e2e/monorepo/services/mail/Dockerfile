FROM node:22-slim
COPY services/mail .
USER node
